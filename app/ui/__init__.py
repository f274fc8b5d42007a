"""The playground on screen: a session, the views that draw it, and the bridge to the page."""
