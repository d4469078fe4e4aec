"""What people run. Clients show findings and hold no checking logic."""
