"""The state of the page, and the commands that change it. Nothing here knows Panel or Bokeh."""
