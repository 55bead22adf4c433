// The runtime functions that the shim exports and that device/ answers. A program that calls any
// other CUDA function is refused by name on the simulator.
#pragma once

enum {
    CALL_STICKY = 1 << 0,     // It fails once a kernel has faulted.
    CALL_NO_CAPTURE = 1 << 1, // It is forbidden while a stream is being captured.
    CALL_NO_STATUS = 1 << 2,  // What it returns is not the outcome of the call.
    CALL_ON_GPU = 1 << 3,     // Its rules also follow a run on a real GPU.
    CALL_ANYWHERE = 1 << 4,   // Even a host function can make it.
    CALL_BLOCKING = CALL_STICKY | CALL_NO_CAPTURE,
};

// X(exported symbol, handler in device/, flags)
#define CALLS(X)                                                                      \
    X(__cudaRegisterFatBinary, register_module, CALL_NO_STATUS | CALL_ON_GPU)         \
    X(__cudaRegisterFatBinaryEnd, accept, CALL_NO_STATUS)                             \
    X(__cudaUnregisterFatBinary, unregister_module, CALL_NO_STATUS)                   \
    X(__cudaInitModule, init_module, CALL_NO_STATUS)                                  \
    X(__cudaRegisterFunction, register_kernel, CALL_NO_STATUS | CALL_ON_GPU)          \
    X(__cudaRegisterVar, register_variable, CALL_NO_STATUS | CALL_ON_GPU)             \
    X(__cudaRegisterManagedVar, register_managed, CALL_NO_STATUS | CALL_ON_GPU)       \
    X(__cudaGetKernel, get_kernel, CALL_ON_GPU | CALL_ANYWHERE)                       \
    X(__cudaLaunchKernel, launch, CALL_STICKY | CALL_ON_GPU)                          \
    X(cudaLaunchKernel, launch, CALL_STICKY | CALL_ON_GPU)                            \
    X(cudaLaunchCooperativeKernel, launch, CALL_STICKY | CALL_ON_GPU)                 \
    X(cudaLaunchKernelExC, launch_configured, CALL_STICKY | CALL_ON_GPU)              \
    X(cudaFuncSetAttribute, set_kernel_attribute, CALL_STICKY)                        \
    X(cudaFuncGetAttributes, get_kernel_attributes, CALL_STICKY)                      \
    X(cudaFuncSetCacheConfig, accept, CALL_STICKY)                                    \
    X(cudaOccupancyMaxActiveBlocksPerMultiprocessor, occupancy, CALL_STICKY)          \
    X(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, occupancy, CALL_STICKY) \
    X(cudaMalloc, malloc, CALL_BLOCKING | CALL_ON_GPU)                                \
    X(cudaMallocAsync, malloc_async, CALL_STICKY | CALL_ON_GPU)                       \
    X(cudaMallocManaged, malloc_managed, CALL_BLOCKING | CALL_ON_GPU)                 \
    X(cudaMallocHost, malloc_host, CALL_BLOCKING | CALL_ON_GPU)                       \
    X(cudaHostAlloc, malloc_host, CALL_BLOCKING | CALL_ON_GPU)                        \
    X(cudaMallocPitch, malloc_pitch, CALL_BLOCKING | CALL_ON_GPU)                     \
    X(cudaMalloc3D, malloc_3d, CALL_BLOCKING | CALL_ON_GPU)                           \
    X(cudaFree, free, CALL_BLOCKING | CALL_ON_GPU)                                    \
    X(cudaFreeHost, free, CALL_BLOCKING | CALL_ON_GPU)                                \
    X(cudaFreeAsync, free_async, CALL_STICKY | CALL_ON_GPU)                           \
    X(cudaHostRegister, host_register, CALL_STICKY | CALL_ON_GPU)                     \
    X(cudaHostUnregister, host_unregister, CALL_BLOCKING | CALL_ON_GPU)               \
    X(cudaHostGetDevicePointer, host_device_pointer, CALL_STICKY)                     \
    X(cudaPointerGetAttributes, pointer_attributes, 0)                                \
    X(cudaMemGetInfo, memory_info, CALL_STICKY)                                       \
    X(cudaMemPrefetchAsync, advise, CALL_STICKY)                                      \
    X(cudaMemAdvise, advise, CALL_STICKY)                                             \
    X(cudaStreamAttachMemAsync, accept, CALL_STICKY)                                  \
    X(cudaMemcpy, memcpy, CALL_STICKY | CALL_ON_GPU)                                  \
    X(cudaMemcpyAsync, memcpy, CALL_STICKY | CALL_ON_GPU)                             \
    X(cudaMemcpy2D, memcpy_2d, CALL_STICKY | CALL_ON_GPU)                             \
    X(cudaMemcpy2DAsync, memcpy_2d, CALL_STICKY | CALL_ON_GPU)                        \
    X(cudaMemcpy3D, memcpy_3d, CALL_STICKY | CALL_ON_GPU)                             \
    X(cudaMemcpy3DAsync, memcpy_3d, CALL_STICKY | CALL_ON_GPU)                        \
    X(cudaMemcpyToSymbol, memcpy_to_symbol, CALL_STICKY | CALL_ON_GPU)                \
    X(cudaMemcpyToSymbolAsync, memcpy_to_symbol, CALL_STICKY | CALL_ON_GPU)           \
    X(cudaMemcpyFromSymbol, memcpy_from_symbol, CALL_STICKY | CALL_ON_GPU)            \
    X(cudaMemcpyFromSymbolAsync, memcpy_from_symbol, CALL_STICKY | CALL_ON_GPU)       \
    X(cudaMemset, memset, CALL_STICKY | CALL_ON_GPU)                                  \
    X(cudaMemsetAsync, memset, CALL_STICKY | CALL_ON_GPU)                             \
    X(cudaMemset2D, memset_2d, CALL_STICKY | CALL_ON_GPU)                             \
    X(cudaMemset2DAsync, memset_2d, CALL_STICKY | CALL_ON_GPU)                        \
    X(cudaMemset3D, memset_3d, CALL_STICKY | CALL_ON_GPU)                             \
    X(cudaGetSymbolAddress, symbol_address, CALL_STICKY)                              \
    X(cudaGetSymbolSize, symbol_size, CALL_STICKY)                                    \
    X(cudaDeviceSynchronize, synchronise, CALL_STICKY)                                \
    X(cudaThreadSynchronize, synchronise, CALL_STICKY)                                \
    X(cudaStreamCreate, stream_create, CALL_STICKY)                                   \
    X(cudaStreamCreateWithFlags, stream_create, CALL_STICKY)                          \
    X(cudaStreamCreateWithPriority, stream_create, CALL_STICKY)                       \
    X(cudaStreamDestroy, stream_destroy, CALL_STICKY)                                 \
    X(cudaStreamSynchronize, stream_synchronise, CALL_BLOCKING)                       \
    X(cudaStreamQuery, stream_synchronise, CALL_BLOCKING)                             \
    X(cudaStreamWaitEvent, stream_wait, CALL_STICKY)                                  \
    X(cudaStreamAddCallback, host_function, CALL_STICKY)                              \
    X(cudaLaunchHostFunc, host_function, CALL_STICKY)                                 \
    X(cudaEventCreate, event_create, CALL_STICKY)                                     \
    X(cudaEventCreateWithFlags, event_create, CALL_STICKY)                            \
    X(cudaEventDestroy, event_destroy, CALL_STICKY)                                   \
    X(cudaEventRecord, event_record, CALL_STICKY)                                     \
    X(cudaEventRecordWithFlags, event_record, CALL_STICKY)                            \
    X(cudaEventSynchronize, event_synchronise, CALL_STICKY)                           \
    X(cudaEventQuery, event_synchronise, CALL_STICKY)                                 \
    X(cudaEventElapsedTime, event_elapsed, CALL_STICKY)                               \
    X(cudaStreamBeginCapture, begin_capture, CALL_STICKY)                             \
    X(cudaStreamEndCapture, end_capture, CALL_STICKY)                                 \
    X(cudaStreamIsCapturing, is_capturing, CALL_STICKY)                               \
    X(cudaGraphInstantiate, graph_instantiate, CALL_STICKY)                           \
    X(cudaGraphInstantiateWithFlags, graph_instantiate, CALL_STICKY)                  \
    X(cudaGraphGetNodes, graph_nodes, CALL_STICKY)                                    \
    X(cudaGraphLaunch, graph_launch, CALL_STICKY)                                     \
    X(cudaGraphDestroy, graph_destroy, CALL_STICKY)                                   \
    X(cudaGraphExecDestroy, graph_destroy, CALL_STICKY)                               \
    X(cudaGetLastError, last_error, CALL_NO_STATUS | CALL_ON_GPU)                     \
    X(cudaPeekAtLastError, last_error, CALL_NO_STATUS | CALL_ON_GPU)                  \
    X(cudaDeviceReset, reset, CALL_ON_GPU)                                            \
    X(cudaGetDeviceCount, device_count, CALL_ANYWHERE)                                \
    X(cudaGetDevice, get_device, 0)                                                   \
    X(cudaSetDevice, set_device, 0)                                                   \
    X(cudaSetDeviceFlags, set_device_flags, 0)                                        \
    X(cudaDeviceSetCacheConfig, accept, CALL_STICKY)                                  \
    X(cudaGetDeviceProperties, properties, 0)                                         \
    X(cudaGetDeviceProperties_v2, properties, 0)                                      \
    X(cudaDeviceGetAttribute, attribute, 0)                                           \
    X(cudaDeviceGetLimit, get_limit, CALL_STICKY)                                     \
    X(cudaDeviceSetLimit, set_limit, CALL_STICKY)                                     \
    X(cudaDeviceGetStreamPriorityRange, priority_range, CALL_STICKY)                  \
    X(cudaDriverGetVersion, version, CALL_ANYWHERE)                                   \
    X(cudaRuntimeGetVersion, version, CALL_ANYWHERE)                                  \
    X(cudaProfilerStart, accept, CALL_STICKY)                                         \
    X(cudaProfilerStop, accept, CALL_STICKY)                                          \
    X(cudaMallocArray, malloc_unsimulated, CALL_ON_GPU)                               \
    X(cudaMalloc3DArray, malloc_unsimulated, CALL_ON_GPU)                             \
    X(cudaMallocMipmappedArray, malloc_unsimulated, CALL_ON_GPU)                      \
    X(cudaMallocFromPoolAsync, malloc_unsimulated, CALL_ON_GPU)

typedef enum {
#define X(symbol, handler, flags) CALL_##symbol,
    CALLS(X)
#undef X
        CALL_COUNT,
    CALL_NONE = CALL_COUNT, // The program stopped in its own code.
} Call;
