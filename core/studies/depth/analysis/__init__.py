"""What a sweep's scores show: their noise, failures, choices and verdicts."""
