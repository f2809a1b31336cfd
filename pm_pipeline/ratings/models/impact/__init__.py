"""`impact`: a Kalman filter over the matches, which learns clubs' levels and what each sign of a player is worth."""
