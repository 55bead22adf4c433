// The host adds the blocks' sums, through managed memory.
// anywhere: not-computed-on-device
// says: here it reaches the host
#include "lab.h"
__global__ void k(const int*v,int n,long long*p){__shared__ long long s[256];int t=threadIdx.x,i=blockIdx.x*256+t;s[t]=i<n?v[i]:0;for(int h=128;h;h/=2){__syncthreads();if(t<h)s[t]+=s[t+h];}if(!t)p[blockIdx.x]=s[0];}
void run_reduction(const int*v,int n,long long*t){int b=(n+255)/256;long long*p,s=0;cudaMallocManaged(&p,8*b);k<<<b,256>>>(v,n,p);cudaDeviceSynchronize();for(int i=0;i<b;i++)s+=p[i];cudaMemcpy(t,&s,8,cudaMemcpyHostToDevice);cudaFree(p);}
