"""One module for each outside service, and the rate limits that they share."""
