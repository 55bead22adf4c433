// A kernel is given a lambda.
#include "lab.h"
template<class F> __global__ void each(int n,F f){int i=blockIdx.x*blockDim.x+threadIdx.x;if(i<n)f(i);}
void run_vector_add(const float*a,const float*b,float*s,int n){float*m;CHECK(cudaMallocManaged(&m,8*n));memcpy(m,a,4*n);memcpy(m+n,b,4*n);
 each<<<(n+127)/128,128>>>(n,[=]__device__(int i){m[i]+=m[n+i];});lab_wait();memcpy(s,m,4*n);cudaFree(m);}
