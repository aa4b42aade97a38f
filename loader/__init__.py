"""Reading users' files, matching gene names, downloading public data and storing it all."""
