"""The workflow executor. It is copied into a sandbox, and needs only pandas there."""
