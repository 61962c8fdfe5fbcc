"""One directory for each feature, with its state, figure data, view and JavaScript."""
