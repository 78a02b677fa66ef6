"""Stage 3: the candidates get features and a score. Training uses the same code on past plays."""
