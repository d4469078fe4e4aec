"""What the page needs beyond one job's rows: choosing a job, setting it up, and its report."""
