"""Present result tables as files, figures, an HTML report and terminal output."""
