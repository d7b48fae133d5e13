"""The parts of the forms that start a job."""
