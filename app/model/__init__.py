"""The playground without a screen: settings, links, runs and their history. No Panel, no Bokeh."""
