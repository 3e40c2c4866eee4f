"""Why a model gave a score: attribution to each event, and its way back to the headline."""
