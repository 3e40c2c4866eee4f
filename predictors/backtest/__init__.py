"""Trade a model's scores, only ever at prices that follow them."""
