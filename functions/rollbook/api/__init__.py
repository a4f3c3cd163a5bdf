"""HTTP. Each route is declared beside its handler, in `routes`, and the rest follows from that."""
