#include "runner/workspace/guide.h"

#include "checker/base/files.h"
#include "checker/compile/toolkit.h"
#include "runner/workspace/workspace.h"

#include <unistd.h>

#define HEADERS ".cufix/cuda-headers"
#define PRELUDE ".cufix/editor.h"

static const char readme[] =
    "# Your cufix workspace\n\n"
    "Run `cufix` in this folder, edit the file that it names, and save. Each save is checked.\n"
    "Your progress and the backups that `cufix reset` makes are in `.cufix/`, so you can move or\n"
    "copy the folder as a whole.\n\n"
    "## Building an exercise by hand\n\n"
    "```sh\nnvcc -G -g CHAPTER/EXERCISE.cu -o exercise\n./exercise    # then type the example's "
    "input\n```\n\n"
    "A program built like this needs an NVIDIA GPU to run. Without one, use\n"
    "`cufix explain CHAPTER/EXERCISE.cu < input.txt`, which runs it on the simulator.\n\n"
    "## Inputs of your own\n\n"
    "Press `i` in the tutorial. They are kept in `inputs/`, and never count towards a verdict.\n\n"
    "## Your editor\n\n"
    "In VS Code, Ctrl+Shift+B checks the open exercise and lists its findings under Problems.\n"
    "For vim, `:set makeprg=cufix\\ check\\ %:t\\ --format\\ gcc`, and then `:make`.\n"
    "`compile_flags.txt` sets up clangd, which most editors can use for C and C++.\n";

static const char flags[] =
    "-xcuda\n-std=c++17\n--cuda-host-only\n-nocudainc\n-nocudalib\n-Xclang\n-fcuda-allow-variadic-"
    "functions\n"
    "-isystem\n" HEADERS "\n-isystem\n" HEADERS "/cccl\n-include\n" PRELUDE "\n";

// Each clang knows only the toolkits that are older than itself. So this takes just the host's part
// of NVIDIA's headers, which is plain C++, and sketches the rest.
static const char prelude[] =
    "// What clangd is told of CUDA. nvcc never sees this.\n"
    "#pragma clang system_header\n"
    "#pragma clang force_cuda_host_device begin\n"
    "#include <assert.h>\n#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include "
    "<string.h>\n"
    "#include <cuda_runtime.h>\n"
    "#undef __global__\n#undef __device__\n#undef __host__\n#undef __shared__\n#undef "
    "__constant__\n"
    "#define __global__ __attribute__((global))\n"
    "#define __device__\n#define __host__\n#define __shared__\n#define __constant__\n"
    "#define __launch_bounds__(...)\n"
    "extern const uint3 threadIdx, blockIdx;\n"
    "extern const dim3 blockDim, gridDim;\n"
    "const int warpSize = 32;\n"
    "int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);\n"
    "unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);\n"
    "#define CUFIX_ATOMIC(name) template <class T, class... U> T atomic##name(T *address, U... "
    "values);\n"
    "CUFIX_ATOMIC(Add) CUFIX_ATOMIC(Sub) CUFIX_ATOMIC(Min) CUFIX_ATOMIC(Max) CUFIX_ATOMIC(Inc) "
    "CUFIX_ATOMIC(Dec)\n"
    "CUFIX_ATOMIC(And) CUFIX_ATOMIC(Or) CUFIX_ATOMIC(Xor) CUFIX_ATOMIC(Exch) CUFIX_ATOMIC(CAS)\n"
    "#define CUFIX_SHUFFLE(name) template <class T> T __shfl##name(unsigned mask, T value, int "
    "lane, int width = 32);\n"
    "CUFIX_SHUFFLE(_sync) CUFIX_SHUFFLE(_up_sync) CUFIX_SHUFFLE(_down_sync) "
    "CUFIX_SHUFFLE(_xor_sync)\n"
    "unsigned __ballot_sync(unsigned mask, int vote), __activemask();\n"
    "int __all_sync(unsigned mask, int vote), __any_sync(unsigned mask, int vote);\n"
    "int __syncthreads_count(int vote), __syncthreads_and(int vote), __syncthreads_or(int vote);\n"
    "void __syncwarp(unsigned mask = ~0u), __threadfence(), __threadfence_block();\n"
    "int __popc(unsigned bits), __ffs(int bits), __clz(int bits), __float_as_int(float real);\n"
    "float __int_as_float(int bits), rsqrtf(float real);\n"
    "template <class A, class B> auto min(A a, B b) -> decltype(a + b);\n"
    "template <class A, class B> auto max(A a, B b) -> decltype(a + b);\n";

static bool write_new(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    return g_file_test(path, G_FILE_TEST_EXISTS) || workspace_write(path, bytes, CARE_COPY, error);
}

bool guide_is_written(const char *folder)
{
    g_autofree char *last = g_build_filename(folder, PRELUDE, NULL);
    return g_file_test(last, G_FILE_TEST_EXISTS);
}

bool guide_write(const char *folder, GError **error)
{
    return write_new(folder, "README.md", readme, error) &&
           write_new(folder, "compile_flags.txt", flags, error) &&
           write_new(folder, PRELUDE, prelude, error);
}

void guide_link_headers(const char *folder)
{
    g_autofree char *link = g_build_filename(folder, HEADERS, NULL);
    g_autoptr(Toolkit) toolkit = g_file_test(link, G_FILE_TEST_EXISTS) ? NULL : toolkit_find(NULL);
    g_autofree char *libraries = toolkit ? g_path_get_dirname(toolkit->runtime) : NULL;
    for (int i = 0; toolkit && i < 2 && !g_file_test(link, G_FILE_TEST_EXISTS); i++) {
        g_autofree char *headers =
            g_build_filename(i ? libraries : toolkit->root, i ? "../include" : "include", NULL);
        g_autofree char *header = g_build_filename(headers, "cuda_runtime.h", NULL);
        unlink(link);
        if (g_file_test(header, G_FILE_TEST_EXISTS) && symlink(headers, link) != 0)
            return; // Some file systems have no links, and only the editor is the worse for it.
    }
}
