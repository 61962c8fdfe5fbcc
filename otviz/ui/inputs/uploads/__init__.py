"""The widgets that supply uploads and set their reader options, and the queue from them to the store."""
