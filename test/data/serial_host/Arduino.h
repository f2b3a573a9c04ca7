// A serial port on standard input and output, so that the firmware's framing runs on a PC under the sanitizers.
#pragma once

#include <stdio.h>
#include <string.h>

const struct {
  int read() const { return getchar(); }
  void write(int value) const { putchar(value); }
  int availableForWrite() const { return 64; }
} Serial = {};
