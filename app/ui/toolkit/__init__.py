"""What all views build on: the frame, markup, widgets, figures and colours."""
