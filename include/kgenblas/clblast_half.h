/* Conversions between floats and IEEE halves on the host, under CLBlast's names. */
#ifndef CLBLAST_HALF_H_
#define CLBLAST_HALF_H_

typedef unsigned short half;

typedef union ConversionBits_ {
  unsigned int i32;
  float f32;
} ConversionBits;

/* Rounds toward zero, as CLBlast does. From 65536 on, the result is infinite. */
static inline half FloatToHalf(float value) {
  ConversionBits bits;
  bits.f32 = value;
  const unsigned sign = bits.i32 >> 16 & 0x8000U;
  bits.i32 &= 0x7fffffffU;
  if (bits.i32 > 0x7f800000U) return (half)(sign | 0x7e00U);
  if (bits.f32 >= 65536.0F) return (half)(sign | 0x7c00U);
  /* Below 2^-14, a half counts units of 2^-24. */
  if (bits.i32 < (127U - 14) << 23) return (half)(sign | (unsigned)(bits.f32 * 16777216.0F));
  return (half)(sign | (bits.i32 - ((127U - 15) << 23)) >> 13);
}

static inline float HalfToFloat(half value) {
  const unsigned magnitude = value & 0x7fffU;
  ConversionBits bits;
  bits.i32 = (magnitude << 13) + ((magnitude >= 0x7c00U ? 255U - 31 : 127U - 15) << 23);
  if (magnitude < 0x400U) bits.f32 = (float)magnitude / 16777216.0F;
  bits.i32 |= (value & 0x8000U) << 16;
  return bits.f32;
}

#endif
