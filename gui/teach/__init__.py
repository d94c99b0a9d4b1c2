"""The teaching views under the graph."""
