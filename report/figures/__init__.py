"""Each chart, described once as a drawing that both the page and matplotlib can show."""
