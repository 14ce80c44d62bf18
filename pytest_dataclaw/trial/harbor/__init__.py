"""Tasks that run under Harbor: their export, and the service that holds a trial beside the agent's container."""
