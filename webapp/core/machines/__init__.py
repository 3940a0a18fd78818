"""The machines of an installation, as their launchers report them."""
