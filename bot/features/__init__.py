"""One module per thing a member does. Each returns plain results, which every front shares."""
