"""Per-session state: stored values, widget bindings and job subscriptions."""
