"""What the teaching views show: curves and swaps, the spectrum, iterates, surfers, a diagnosis."""
