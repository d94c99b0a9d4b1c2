"""The Steps workspace: the worked solution, the answer checker, reports and assignments."""
