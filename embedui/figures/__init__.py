"""Arrays in, figures out: Plotly charts, and HTML or SVG for figures that must redraw without flicker."""
