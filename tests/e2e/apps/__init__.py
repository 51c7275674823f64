"""Apps for agents to operate, and the means to start them."""
