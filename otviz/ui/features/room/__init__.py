"""The room: guests draw on their phones, and the presenter's screen shows the barycenter."""
