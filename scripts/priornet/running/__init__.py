"""An engine taken through its steps, in one process or in many jobs."""
