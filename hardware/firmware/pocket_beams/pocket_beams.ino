// Four infrared break-beams, one under each pocket of a carrom board, for an Arduino Uno or Nano.
// docs/guide/sensors.md has the parts and the wiring, and docs/reference/sensor-protocol.md the protocol.

#include <avr/sleep.h>
#include <util/atomic.h>
#include <util/crc16.h>

#if !defined(__AVR_ATmega328P__) || F_CPU != 16000000L
#error "This sketch uses the timer and the pins of an ATmega328P at 16 MHz: choose Arduino Uno or Arduino Nano."
#endif

const uint8_t BEAMS = 4;
const uint8_t FIRST_PIN = 2;  // D2 to D5. A receiver pulls its pin low while its beam is broken.

// Sampling on a timer, where pin interrupts would let one chattering receiver starve the others.
const uint32_t SAMPLE_US = 250;
const uint8_t BROKEN_SAMPLES = 4;         // In a row. Fewer are electrical noise; a falling coin gives eight or more.
const uint32_t CLEAR_US = 20000;          // Longer merges two coins; shorter counts one that rattles twice.
const uint32_t STUCK_US = 2000000;
const uint32_t LONGEST_US = 1800000000;   // A longer interruption is reported as this, well short of the clock's wrap.
const uint32_t REPEAT_US = 100000;        // Each drop is sent again after this, in case its line was lost.
const uint32_t HEARTBEAT_US = 500000;
const uint8_t QUEUE = 32;                 // A power of two, so that the counters below may wrap.

struct Beam {
  uint8_t dark_samples;  // In a row, up to BROKEN_SAMPLES.
  bool broken;
  uint32_t began_us;
  uint32_t last_dark_us;
  uint16_t count;
};

struct Drop {
  uint8_t beam;
  uint16_t count;
  uint32_t cleared_us;
  uint32_t blocked_us;
};

// The timer's interrupt writes these, so `loop` reads them only in atomic blocks.
// The clock wraps 10 s after every start, so a fault in handling that cannot hide for 71 minutes.
uint32_t clock_us = -10000000UL;
Beam beams[BEAMS];
Drop drops[QUEUE];
uint8_t stuck_beams;  // A bit for each.
uint8_t queued;

uint8_t sent;
volatile uint8_t repeated;  // Drops up to here may be overwritten.
uint8_t reported_stuck;
uint32_t heartbeat_us;
uint16_t line_number;
uint16_t checksum;

void finish_drop(uint8_t number) {
  Beam &beam = beams[number];
  beam.broken = false;
  beam.count++;
  stuck_beams &= ~bit(number);
  if ((uint8_t)(queued - repeated) < QUEUE) {  // Otherwise the heartbeat's count shows that one was missed.
    uint32_t cleared_us = beam.last_dark_us + SAMPLE_US;
    drops[queued++ % QUEUE] = {number, beam.count, cleared_us, cleared_us - beam.began_us};
  }
}

void sample(uint8_t number, bool dark) {
  Beam &beam = beams[number];
  if (!dark) {
    beam.dark_samples = 0;
  } else if (beam.dark_samples < BROKEN_SAMPLES) {
    beam.dark_samples++;
  }
  if (beam.dark_samples == BROKEN_SAMPLES) {
    if (!beam.broken) beam.began_us = clock_us - (BROKEN_SAMPLES - 1) * SAMPLE_US;
    beam.broken = true;
    beam.last_dark_us = clock_us;
    if (clock_us - beam.began_us >= STUCK_US) stuck_beams |= bit(number);
    if (clock_us - beam.began_us > LONGEST_US) beam.began_us = clock_us - LONGEST_US;
  } else if (beam.broken && !dark && clock_us - beam.last_dark_us >= CLEAR_US) {
    finish_drop(number);
  }
}

ISR(TIMER2_COMPA_vect) {
  uint8_t lit = PIND >> FIRST_PIN;
  clock_us += SAMPLE_US;
  for (uint8_t number = 0; number < BEAMS; number++, lit >>= 1) sample(number, !(lit & 1));
}

uint32_t now_us() {
  uint32_t now;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { now = clock_us; }
  return now;
}

void send_text(const char *text) {
  for (; *text; text++) {
    checksum = _crc_xmodem_update(checksum, *text);
    Serial.write(*text);
  }
}

void send_field(uint32_t value) {
  char digits[11];
  send_text(",");
  send_text(ultoa(value, digits, 10));
}

void begin_line(const char *kind) {
  Serial.write('$');
  checksum = 0xFFFF;
  send_text("CC1,");
  send_text(kind);
  send_field(line_number++);
  send_field(now_us());
}

void end_line() {
  Serial.write('*');
  for (int8_t shift = 12; shift >= 0; shift -= 4) Serial.print((checksum >> shift) & 0xF, HEX);
  Serial.println();
}

void send_drop(const Drop &drop) {
  begin_line("DROP");
  send_field(drop.beam);
  send_field(drop.count);
  send_field(drop.cleared_us);
  send_field(drop.blocked_us);
  end_line();
}

void send_heartbeat(uint8_t stuck, const uint16_t *counts) {
  begin_line("BEAT");
  send_field(stuck);
  for (uint8_t number = 0; number < BEAMS; number++) send_field(counts[number]);
  end_line();
  reported_stuck = stuck;
  heartbeat_us = now_us();
}

void setup() {
  for (uint8_t number = 0; number < BEAMS; number++) pinMode(FIRST_PIN + number, INPUT_PULLUP);
  pinMode(LED_BUILTIN, OUTPUT);
  Serial.begin(115200);
  begin_line("HELLO");
  send_field(BEAMS);
  end_line();
  heartbeat_us = now_us() - HEARTBEAT_US;

  TCCR2A = bit(WGM21);  // Count up to OCR2A and start again,
  TCCR2B = bit(CS21) | bit(CS20);  // in steps of 32 cycles.
  OCR2A = F_CPU / 1000000 * SAMPLE_US / 32 - 1;
  TIMSK2 = bit(OCIE2A);
  set_sleep_mode(SLEEP_MODE_IDLE);
}

void loop() {
  uint16_t counts[BEAMS];
  uint8_t stuck, ready;
  bool any_broken = false;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    stuck = stuck_beams;
    ready = queued;
    for (uint8_t number = 0; number < BEAMS; number++) {
      counts[number] = beams[number].count;
      any_broken |= beams[number].broken;
    }
  }
  digitalWrite(LED_BUILTIN, any_broken);  // For aiming the beams with no computer.

  // When beams chatter, the line has no time for repeats.
  if ((uint8_t)(ready - repeated) > QUEUE / 2) repeated = sent;
  if (sent != ready) {
    send_drop(drops[sent++ % QUEUE]);
  } else if (repeated != sent && now_us() - drops[repeated % QUEUE].cleared_us >= CLEAR_US + REPEAT_US) {
    send_drop(drops[repeated % QUEUE]);
    repeated++;
  }
  if (stuck != reported_stuck || now_us() - heartbeat_us >= HEARTBEAT_US) send_heartbeat(stuck, counts);
  sleep_mode();  // Until the next sample.
}
