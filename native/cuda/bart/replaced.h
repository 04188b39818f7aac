// Read before BART's gpuops.c. These keep their state among BART's globals, which each command resets, and assume
// one thread and no foreign memory. The CUDA core defines them instead.
#pragma weak cuda_init
#pragma weak cuda_exit
#pragma weak cuda_get_device_id
#pragma weak cuda_get_stream_id
#pragma weak cuda_get_stream_by_id
#pragma weak cuda_get_stream
#pragma weak cuda_is_stream_default
#pragma weak cuda_set_stream_level
#pragma weak cuda_sync_device
#pragma weak cuda_sync_stream
#pragma weak cuda_malloc
#pragma weak cuda_free
#pragma weak cuda_ondevice
#pragma weak cuda_memcpy
#pragma weak cuda_memcpy_strided
