// Sends back each frame that the firmware's decoder accepts.
#include <Arduino.h>

#include "frames.h"

int main() {
  while (!feof(stdin)) {
    if (const Frame *frame = receiveFrame()) {
      const size_t size = frame->kind == KIND_STORE ? sizeof(Settings) : frame->kind == KIND_PULSES ? 4 : 0;
      sendFrame(frame->kind, frame->sequence, &frame->settings, size);
    }
  }
}
