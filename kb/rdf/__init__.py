"""The graph and its events as RDF: IRIs, Turtle and SPARQL."""
