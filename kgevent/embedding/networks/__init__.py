"""The torch modules behind the encoders. They import torch only."""
