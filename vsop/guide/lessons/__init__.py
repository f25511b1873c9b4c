"""The lessons that `learn` gives, as scripts named `NUMBER-TOPIC.vsop`."""
