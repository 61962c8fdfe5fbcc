"""The lesson on KL, JS, TV and the Wasserstein distance."""
