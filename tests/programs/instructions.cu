// Each instruction, on edge values and seeded ones, against what the PTX manual says of it, worked
// out on the host. Run on a GPU, this checks those references in turn.
// options: --time-limit 120
// prints: 0 wrong
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <cuda_fp16.h>
#include <limits>
#include <random>
#include <vector>

typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef float f32;
typedef double f64;
typedef __half f16;

// X(result's kind and bits, sources' kind and bits, PTX from a, b, c and the .u32 m and n to d,
//   the same on the host, its rounding, the error allowed as a share of the result or of 1)
#define EXACT(X, k, w, ptx, host) X(k, w, k, w, ptx, host, FE_TONEAREST, 0)
#define BINARY(X, k, w, op, host) EXACT(X, k, w, op "." #k #w " d, a, b;", host)
#define TEST(X, k, w, op, host) \
    X(u, 32, k, w, "setp." op "." #k #w " p, a, b; selp.u32 d, 1, 0, p;", host, FE_TONEAREST, 0)
#define COMPARE(X, k, w)                                                                  \
    TEST(X, k, w, "eq", a == b) TEST(X, k, w, "lt", a < b) TEST(X, k, w, "le", a <= b)    \
    TEST(X, k, w, "gt", a > b) TEST(X, k, w, "ge", a >= b) TEST(X, k, w, "ne", a < b || a > b)
#define INTEGER(X, k, w)                                                                  \
    BINARY(X, k, w, "add", (u64)a + (u64)b) BINARY(X, k, w, "sub", (u64)a - (u64)b)       \
    BINARY(X, k, w, "mul.lo", (u64)a * (u64)b) BINARY(X, k, w, "mul.hi", high(a, b))      \
    BINARY(X, k, w, "min", std::min(a, b)) BINARY(X, k, w, "max", std::max(a, b))         \
    BINARY(X, k, w, "div", can_divide(a, b) ? a / b : 0)                                  \
    BINARY(X, k, w, "rem", can_divide(a, b) ? a % b : 0)                                  \
    EXACT(X, k, w, "mad.lo." #k #w " d, a, b, c;", (u64)a * (u64)b + (u64)c)              \
    EXACT(X, k, w, "mad.hi." #k #w " d, a, b, c;", (u64)high(a, b) + (u64)c)              \
    EXACT(X, k, w, "sad." #k #w " d, a, b, c;", (u64)std::max(a, b) - (u64)std::min(a, b) + (u64)c) \
    EXACT(X, k, w, "shr." #k #w " d, a, m;", (__int128)a >> std::min(m, 64u)) COMPARE(X, k, w)
#define BITS(X, w)                                                                        \
    EXACT(X, u, w, "and.b" #w " d, a, b;", a & b) EXACT(X, u, w, "or.b" #w " d, a, b;", a | b) \
    EXACT(X, u, w, "xor.b" #w " d, a, b;", a ^ b) EXACT(X, u, w, "not.b" #w " d, a;", ~a) \
    EXACT(X, u, w, "cnot.b" #w " d, a;", !a)                                              \
    EXACT(X, u, w, "shl.b" #w " d, a, m;", m < w ? (u64)a << m : 0)                       \
    EXACT(X, s, w, "neg.s" #w " d, a;", -(u64)a) EXACT(X, s, w, "abs.s" #w " d, a;", a < 0 ? -(u64)a : a)
#define FIELDS(X, w)                                                                      \
    X(u, 32, u, w, "popc.b" #w " d, a;", __builtin_popcountll(a), FE_TONEAREST, 0)        \
    X(u, 32, u, w, "clz.b" #w " d, a;", w - length(a), FE_TONEAREST, 0)                   \
    X(u, 32, u, w, "bfind.u" #w " d, a;", length(a) - 1, FE_TONEAREST, 0)                 \
    X(u, 32, s, w, "bfind.s" #w " d, a;", length(a < 0 ? ~a : a) - 1, FE_TONEAREST, 0)    \
    EXACT(X, u, w, "brev.b" #w " d, a;", gather(w, [&](u32 i) { return a >> (w - 1 - i); })) \
    EXACT(X, u, w, "bfe.u" #w " d, a, m, n;",                                             \
          gather(w, [&](u32 i) { return i < n && m + i < w ? a >> (m + i) : 0; }))        \
    EXACT(X, s, w, "bfe.s" #w " d, a, m, n;",                                             \
          gather(w, [&](u32 i) { return n ? a >> std::min(m + std::min(i, n - 1), w - 1u) : 0; })) \
    EXACT(X, u, w, "bfi.b" #w " d, a, b, m, n;",                                          \
          gather(w, [&](u32 i) { return i >= m && i < m + n ? a >> (i - m) : b >> i; }))
#define TO_REAL(X, w, r, mode, k, v) X(f, w, k, v, "cvt." r ".f" #w "." #k #v " d, a;", a, mode, 0)
#define TO_WHOLE(X, w, r, mode, k, v) \
    X(k, v, f, w, "cvt." r "i." #k #v ".f" #w " d, a;", saturate<k##v>(a), mode, 0)
#define ROUNDED(X, w, r, mode)                                                            \
    X(f, w, f, w, "add." r ".f" #w " d, a, b;", a + b, mode, 0)                           \
    X(f, w, f, w, "sub." r ".f" #w " d, a, b;", a - b, mode, 0)                           \
    X(f, w, f, w, "mul." r ".f" #w " d, a, b;", a * b, mode, 0)                           \
    X(f, w, f, w, "div." r ".f" #w " d, a, b;", a / b, mode, 0)                           \
    X(f, w, f, w, "fma." r ".f" #w " d, a, b, c;", std::fma(a, b, c), mode, 0)            \
    X(f, w, f, w, "sqrt." r ".f" #w " d, a;", std::sqrt(a), mode, 0)                      \
    X(f, w, f, w, "rcp." r ".f" #w " d, a;", 1 / a, mode, 0)                              \
    X(f, w, f, w, "cvt." r "i.f" #w ".f" #w " d, a;", std::nearbyint(a), mode, 0)         \
    TO_REAL(X, w, r, mode, s, 32) TO_REAL(X, w, r, mode, u, 32) TO_REAL(X, w, r, mode, s, 64) \
    TO_WHOLE(X, w, r, mode, s, 16) TO_WHOLE(X, w, r, mode, s, 32) TO_WHOLE(X, w, r, mode, u, 32) \
    TO_WHOLE(X, w, r, mode, s, 64) TO_WHOLE(X, w, r, mode, u, 64)
#define IN_MODE(X, r, mode, suffix)                                                       \
    ROUNDED(X, 32, r, mode) ROUNDED(X, 64, r, mode)                                       \
    X(f, 32, f, 64, "cvt." r ".f32.f64 d, a;", a, mode, 0)                                \
    X(f, 16, f, 32, "cvt." r ".f16.f32 d, a;", __float2half_##suffix(a), FE_TONEAREST, 0) \
    X(f, 16, s, 32, "cvt." r ".f16.s32 d, a;", __int2half_##suffix(a), FE_TONEAREST, 0)
#define REAL(X, w)                                                                        \
    COMPARE(X, f, w) TEST(X, f, w, "equ", !(a < b || a > b)) TEST(X, f, w, "neu", a != b) \
    TEST(X, f, w, "ltu", !(a >= b)) TEST(X, f, w, "geu", !(a < b))                        \
    TEST(X, f, w, "nan", a != a || b != b) TEST(X, f, w, "num", a == a && b == b)         \
    BINARY(X, f, w, "min", a == b ? std::signbit(a) ? a : b : a != a || b < a ? b : a)    \
    BINARY(X, f, w, "max", a == b ? std::signbit(a) ? b : a : a != a || b > a ? b : a)    \
    BINARY(X, f, w, "copysign", std::copysign(b, a))                                      \
    EXACT(X, f, w, "neg.f" #w " d, a;", -a) EXACT(X, f, w, "abs.f" #w " d, a;", std::fabs(a))
#define NEAR(X, op, host, limit) \
    X(f, 32, f, 32, op ".f32 d, a;", defined_if(std::fabs(a) > 1e-3 && std::fabs(a) < 3) ? host : 0, FE_TONEAREST, limit)
#define INSTRUCTIONS(X)                                                                   \
    INTEGER(X, s, 16) INTEGER(X, u, 16) INTEGER(X, s, 32) INTEGER(X, u, 32) INTEGER(X, s, 64) \
    INTEGER(X, u, 64) BITS(X, 16) BITS(X, 32) BITS(X, 64) FIELDS(X, 32) FIELDS(X, 64)     \
    IN_MODE(X, "rn", FE_TONEAREST, rn) IN_MODE(X, "rz", FE_TOWARDZERO, rz)                \
    IN_MODE(X, "rm", FE_DOWNWARD, rd) IN_MODE(X, "rp", FE_UPWARD, ru) REAL(X, 32) REAL(X, 64) \
    BINARY(X, s, 32, "add.sat", saturate<s32>((f64)a + b))                                \
    BINARY(X, f, 32, "add.sat", a + b > 1 ? 1 : defined_if(a + b != 0) && a + b > 0 ? a + b : 0) \
    BINARY(X, f, 32, "add.ftz", flush(flush(a) + flush(b)))                               \
    BINARY(X, f, 16, "add", __double2half((f64)(f32)a + (f32)b))                          \
    BINARY(X, f, 16, "mul", __double2half((f64)(f32)a * (f32)b))                          \
    EXACT(X, f, 16, "fma.rn.f16 d, a, b, c;", __double2half((f64)(f32)a * (f32)b + (f32)c)) \
    BINARY(X, u, 32, "mul24.lo", (a & 0xffffff) * (b & 0xffffff))                         \
    X(s, 64, s, 32, "mul.wide.s32 d, a, b;", (s64)a * b, FE_TONEAREST, 0)                 \
    X(u, 64, u, 32, "mul.wide.u32 d, a, b;", (u64)a * b, FE_TONEAREST, 0)                 \
    X(s, 16, s, 64, "cvt.sat.s16.s64 d, a;", saturate<s16>((f64)a), FE_TONEAREST, 0)      \
    X(u, 32, s, 32, "cvt.sat.u32.s32 d, a;", std::max(a, 0), FE_TONEAREST, 0)             \
    X(s, 64, s, 16, "cvt.s64.s16 d, a;", a, FE_TONEAREST, 0)                              \
    X(f, 64, f, 32, "cvt.f64.f32 d, a;", a, FE_TONEAREST, 0)                              \
    X(f, 32, f, 16, "cvt.f32.f16 d, a;", __half2float(a), FE_TONEAREST, 0)                \
    EXACT(X, u, 32, "lop3.b32 d, a, b, c, 0xca;", (a & b) | (~a & c))                     \
    EXACT(X, u, 32, "shf.l.wrap.b32 d, a, b, m;", ((u64)b << 32 | a) << m % 32 >> 32)     \
    EXACT(X, u, 32, "shf.r.clamp.b32 d, a, b, m;", ((u64)b << 32 | a) >> std::min(m, 32u)) \
    EXACT(X, u, 32, "prmt.b32 d, a, b, c;", gather(32, [&](u32 i) {                       \
              u32 choice = c >> i / 8 * 4;                                                \
              return ((u64)b << 32 | a) >> (choice % 8 * 8 + (choice & 8 ? 7 : i % 8)); })) \
    EXACT(X, u, 32, "add.cc.u32 d, a, b; addc.u32 d, c, 0;", c + (a + b < a))             \
    EXACT(X, u, 32, "sub.cc.u32 d, a, b; subc.u32 d, c, 0;", c - (a < b))                 \
    NEAR(X, "sin.approx", sin(a), 2e-6) NEAR(X, "cos.approx", cos(a), 2e-6)               \
    NEAR(X, "ex2.approx", exp2(a), 4e-7) NEAR(X, "lg2.approx", log2(a), 4e-7)             \
    NEAR(X, "rsqrt.approx", 1 / sqrt(a), 4e-7) NEAR(X, "rcp.approx", 1 / a, 4e-7)         \
    NEAR(X, "tanh.approx", tanh(a), 5e-4)

enum { CASES = 4096 };
struct Case {
    u64 a, b, c;
    u32 m, n;
};

__global__ void execute(int chosen, const Case *cases, u64 *results)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, number = 0;
    Case in = cases[i];
    u64 result = 0;
#define X(dk, dw, sk, sw, ptx, host, mode, limit)                                           \
    if (chosen == number++)                                                                 \
        asm("{ .reg .b" #dw " d; .reg .b" #sw " a, b, c; .reg .b32 m, n; .reg .pred p;"     \
            "cvt.u" #sw ".u64 a, %1; cvt.u" #sw ".u64 b, %2; cvt.u" #sw ".u64 c, %3;"       \
            "mov.b32 m, %4; mov.b32 n, %5;" ptx "cvt.u64.u" #dw " %0, d; }"                 \
            : "=l"(result) : "l"(in.a), "l"(in.b), "l"(in.c), "r"(in.m), "r"(in.n));
    INSTRUCTIONS(X)
#undef X
    results[i] = result;
}

// The manual leaves some results to the machine.
static bool is_defined;
static bool defined_if(bool condition) { return is_defined &= condition; }

template <class T> T from_bits(u64 bits) { T value; memcpy(&value, &bits, sizeof value); return value; }
template <class T> u64 to_bits(T value) { u64 bits = 0; memcpy(&bits, &value, sizeof value); return bits; }
template <class T> bool can_divide(T a, T b) { return defined_if(b && !(a == std::numeric_limits<T>::min() && b + 1 == 0)); }
template <class T> T high(T a, T b) { return (unsigned __int128)(__int128)a * (unsigned __int128)(__int128)b >> 8 * sizeof a; }
template <class F> u64 gather(u32 count, F bit) { u64 all = 0; while (count--) all = all << 1 | (bit(count) & 1); return all; }
static int length(u64 bits) { return bits ? 64 - __builtin_clzll(bits) : 0; }
static f32 flush(f32 x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0f, x) : x; }

template <class T> T saturate(f64 real)
{
    typedef std::numeric_limits<T> Limits;
    long double whole = std::nearbyint(real);
    return !defined_if(real == real) ? 0 : whole <= Limits::min() ? Limits::min() : whole >= Limits::max() ? Limits::max() : (T)whole;
}

template <class T> u64 pick(std::mt19937_64 &random, unsigned edge)
{
    const int bits = 8 * sizeof(T), fraction = bits == 16 ? 10 : bits == 32 ? 23 : 52;
    const u64 top = 1ull << (bits - 1), infinity = (top - 1) >> fraction << fraction, one = infinity >> (fraction + 1) << fraction;
    const u64 edges[] = {0, 1, 2, top, top - 1, top + 1, ~0ull, 1ull << fraction, (1ull << fraction) - 1, one, one - 1,
                         one + 1, one | top, one + (5ull << (fraction - 2)), infinity, infinity - 1, infinity | top};
    u64 noise = random();
    return edge < 17 ? edges[edge] : edge % 3 == 0 ? noise : edge % 3 == 1 ? noise >> random() % 64
                                   : (one - (3ull << fraction) + noise % (12ull << fraction)) | (noise & top);
}

static Case *d_cases;
static u64 *d_results;

template <class D, class S, class F> int check(int number, const char *ptx, int mode, f64 limit, F reference)
{
    std::mt19937_64 random(number);
    std::vector<Case> cases(CASES);
    std::vector<u64> results(CASES);
    for (unsigned i = 0; i < CASES; i++)
        cases[i] = {pick<S>(random, i % 64), pick<S>(random, i / 64), pick<S>(random, random() % 40), u32(random() % 70), u32(random() % 70)};
    cudaMemcpy(d_cases, cases.data(), CASES * sizeof(Case), cudaMemcpyHostToDevice);
    execute<<<CASES / 256, 256>>>(number, d_cases, d_results);
    cudaMemcpy(results.data(), d_results, CASES * sizeof(u64), cudaMemcpyDeviceToHost);
    for (unsigned i = 0; i < CASES; i++) {
        Case in = cases[i];
        is_defined = true;
        fesetround(mode);
        D right = reference(from_bits<S>(in.a), from_bits<S>(in.b), from_bits<S>(in.c), in.m, in.n);
        fesetround(FE_TONEAREST);
        f64 x = (f64)right, y = (f64)from_bits<D>(results[i]);
        if (is_defined && to_bits(right) != results[i] && !(x != x && y != y) && !(fabs(x - y) < limit * fmax(fabs(x), 1)))
            return printf("%s of %lx %lx %lx %u %u gives %lx, not %lx\n", ptx, in.a, in.b, in.c, in.m, in.n, results[i], to_bits(right)) > 0;
    }
    return 0;
}

int main()
{
    int number = 0, wrong = 0;
    cudaMalloc(&d_cases, CASES * sizeof(Case));
    cudaMalloc(&d_results, CASES * sizeof(u64));
#define X(dk, dw, sk, sw, ptx, host, mode, limit)              \
    wrong += check<dk##dw, sk##sw>(number++, ptx, mode, limit, \
                                   [](sk##sw a, sk##sw b, sk##sw c, u32 m, u32 n) -> dk##dw { return host; });
    INSTRUCTIONS(X)
    printf("%d wrong\n", wrong);
    cudaFree(d_cases);
    cudaFree(d_results);
}
