"""The way out of an agent's sandbox: a proxy on the host that reaches the model and the allowed hosts alone."""
