"""The Text workspace: relevance, related pages, judged queries and topics."""
