"""What a recruiter needs beyond today's rating: where it is heading, and what it usually costs."""
