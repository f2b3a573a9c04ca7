"""Studies: experiments that write a figure and its table."""
