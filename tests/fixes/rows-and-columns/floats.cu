// The picture is kept as floats, where a small change to a zero still prints as 0.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <limits.h>
static int rd(){int x=0;scanf("%d",&x);return x;}
template<class T>T*up(const T*h,int n){T*d;cudaMalloc(&d,n*sizeof(T));cudaMemcpy(d,h,n*sizeof(T),cudaMemcpyHostToDevice);return d;}
template<class T>T*zero(int n){T*d;cudaMalloc(&d,n*sizeof(T));cudaMemset(d,0,n*sizeof(T));return d;}
template<class T>void down(T*h,T*d,int n){cudaMemcpy(h,d,n*sizeof(T),cudaMemcpyDeviceToHost);cudaFree(d);}
#define ID (int)(blockIdx.x*blockDim.x+threadIdx.x)
#define FOR(i,n) for(int i=0;i<(n);i++)
__global__ void k(const float*p,float*t,int w,int h){if(ID<w*h)t[ID]=p[(h-1-ID%h)*w+ID/h];}
int main(){int w=rd(),h=rd(),n=w*h;float*p=(float*)malloc(n*4);FOR(i,n)p[i]=rd();float*d=up(p,n),*e=zero<float>(n);k<<<(n+63)/64,64>>>(d,e,w,h);down(p,e,n);FOR(i,n)printf("%d%c",(int)p[i],(i+1)%h?' ':'\n');cudaFree(d);free(p);}
