"""Starting a project, and adding to one."""
