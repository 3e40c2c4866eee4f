"""Train the encoder's module inside a torch model of your own. The news and companies are invented."""

from pathlib import Path

import torch

import kgevent

kgevent.extract_news(Path(__file__).with_name("news.jsonl"), "example-run")
encoder = kgevent.embed("example-run", "ntn", until="2024-01-31")

events = [("Norvale", "sues", "Corvane"), ("Corvane", "sues", "Norvale"), ("Norvale", "wins", "a contract")]
bad_for_norvale = torch.tensor([0.0, 1.0, 0.0])

torch.manual_seed(0)
model = torch.nn.Sequential(encoder.module, torch.nn.Linear(encoder.dim, 1), torch.nn.Flatten(0))
batch, optimiser = encoder.batch(events), torch.optim.Adam(model.parameters(), lr=0.01)
for _ in range(15):
    loss = torch.nn.functional.binary_cross_entropy_with_logits(model(batch), bad_for_norvale)
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()

print((model(batch) > 0).tolist())
encoder.save("example-run/tuned")  # the run's own encoder stays as it was
