"""Models for other people's engines. Each imports its engine only when it is used."""
