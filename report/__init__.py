"""Result tables to pictures, HTML and network files."""
